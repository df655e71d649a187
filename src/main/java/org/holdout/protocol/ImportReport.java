package org.holdout.protocol;

import java.util.List;

/** The task that an import made, and what its organizer should know about the data. */
public record ImportReport(String task, List<String> tracks, List<String> notes) {}
