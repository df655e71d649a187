package org.holdout.formats;

/**
 * What scoring needs of a split, in a fraction of the memory that its texts would take.
 *
 * @param items with "" for each text
 * @param index of those items and their texts, which knows the ignored ids too
 */
public record Gold(LabelledItems items, ItemIndex index) {}
