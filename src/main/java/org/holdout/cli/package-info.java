/** The commands of the executable WAR. */
@NullMarked
package org.holdout.cli;

import org.jspecify.annotations.NullMarked;
