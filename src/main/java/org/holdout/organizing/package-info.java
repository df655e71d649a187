/**
 * What organizers do with all of a task's runs at once: gold fixes, and the reports for their
 * paper.
 */
@NullMarked
package org.holdout.organizing;

import org.jspecify.annotations.NullMarked;
