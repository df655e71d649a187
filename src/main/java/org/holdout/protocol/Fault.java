package org.holdout.protocol;

import java.util.List;

/**
 * One kind of fault in a file.
 *
 * @param kind a stable word for programs, such as {@code unknown-label}
 * @param message whole sentences that name the cause and the first lines
 * @param count how often it occurs
 * @param lines the first lines with it, counted from 1; empty where no line is to blame
 */
public record Fault(String kind, String message, long count, List<Long> lines) {}
