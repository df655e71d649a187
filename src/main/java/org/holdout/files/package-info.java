/** Where files are kept: a site's, in a folder or an S3 bucket, and Holdout's own. */
@NullMarked
package org.holdout.files;

import org.jspecify.annotations.NullMarked;
