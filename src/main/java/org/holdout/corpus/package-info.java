/**
 * Describes a collection of labelled texts: its words, its scripts and its code-mixing. Plain Java.
 */
@NullMarked
package org.holdout.corpus;

import org.jspecify.annotations.NullMarked;
