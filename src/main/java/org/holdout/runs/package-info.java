/** The queue of model runs that workers pull from. */
@NullMarked
package org.holdout.runs;

import org.jspecify.annotations.NullMarked;
