/** Reads datasets, prediction files and task descriptions, and writes exports. Plain Java. */
@NullMarked
package org.holdout.formats;

import org.jspecify.annotations.NullMarked;
