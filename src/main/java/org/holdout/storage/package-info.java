/** The database connection and the store of uploaded files. */
@NullMarked
package org.holdout.storage;

import org.jspecify.annotations.NullMarked;
