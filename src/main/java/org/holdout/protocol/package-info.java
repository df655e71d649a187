/** The records that travel over the API, and their JSON form. */
@NullMarked
package org.holdout.protocol;

import org.jspecify.annotations.NullMarked;
