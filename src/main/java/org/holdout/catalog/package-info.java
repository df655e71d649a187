/** The benchmarks that Holdout knows how to host. */
@NullMarked
package org.holdout.catalog;

import org.jspecify.annotations.NullMarked;
