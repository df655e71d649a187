/** The pages. They hold no rule: each calls a use case. */
@NullMarked
package org.holdout.web;

import org.jspecify.annotations.NullMarked;
