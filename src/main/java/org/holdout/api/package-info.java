/** The REST API. It holds no rule: each route calls a use case. */
@NullMarked
package org.holdout.api;

import org.jspecify.annotations.NullMarked;
