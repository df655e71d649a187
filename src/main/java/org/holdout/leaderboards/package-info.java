/** Boards, derived from evaluations, baselines and a phase's rules. */
@NullMarked
package org.holdout.leaderboards;

import org.jspecify.annotations.NullMarked;
