/** What teams send, the predictions read from it, and their evaluations. */
@NullMarked
package org.holdout.submissions;

import org.jspecify.annotations.NullMarked;
