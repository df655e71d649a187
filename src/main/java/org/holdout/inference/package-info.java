/** The contract that a submitted ONNX model is run by. Plain Java. */
@NullMarked
package org.holdout.inference;

import org.jspecify.annotations.NullMarked;
