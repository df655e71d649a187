/** Labels, confusion matrices, metrics and ranks. Plain Java, shared by the server and the CLI. */
@NullMarked
package org.holdout.scoring;

import org.jspecify.annotations.NullMarked;
