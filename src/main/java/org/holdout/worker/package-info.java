/** Pulls model runs from a server and executes each in a confined child JVM. */
@NullMarked
package org.holdout.worker;

import org.jspecify.annotations.NullMarked;
