/** Tasks with their tracks, phases, datasets and teams, and who may see what. */
@NullMarked
package org.holdout.tasks;

import org.jspecify.annotations.NullMarked;
