import numpy as np

from autograder.testing import mistake


def refuse(condition):
    if condition:
        raise ValueError


def inside(values, low, high):
    return (values >= low) & (values <= high)


def row_totals(X):
    refuse(0 in X.sum(axis=1))
    return X.sum(axis=1)


def all_gaps(A, B):
    return A[:, np.newaxis] - B


# flatten_images


@mistake("flatten_images")
def one_long_row(images):
    """This runs all the images together; the result needs one row for each image."""
    return images.ravel()


@mistake("flatten_images")
def stacks_the_rows(images):
    """This gives each row of an image a row of its own; a whole image belongs in one row."""
    return np.vstack(list(images))


@mistake("flatten_images")
def lengths_swapped(images):
    """The two lengths are swapped: the number of images comes first, then the pixels in each."""
    return images.reshape(-1, len(images))


@mistake("flatten_images")
def column_by_column(images):
    """This reads each image column by column; read it row by row."""
    return [image.T.ravel() for image in images]


@mistake("flatten_images")
def square_images_only(images):
    """This fails unless the images are square; their height and width may differ."""
    return images.reshape(len(images), images.shape[1] ** 2)


# split_table


@mistake("split_table")
def splits_off_a_row(T):
    """This splits off the last row; the columns are chosen after the comma, as in T[:, 0]."""
    return T[:-1], T[-1]


@mistake("split_table")
def y_as_a_column(T):
    """y has shape (N, 1), as a slice keeps its axis; a single column number gives shape (N,)."""
    return T[:, :-1], T[:, -1:]


@mistake("split_table")
def first_column_as_y(T):
    """This takes the first column as y; it should be the last."""
    return T[:, 1:], T[:, 0]


@mistake("split_table")
def y_stays_in_x(T):
    """X still holds the last column; stop its slice one column short of the end."""
    return T, T[:, -1]


@mistake("split_table")
def one_column_short(T):
    """X is one column short: a slice already leaves out the position at which it stops."""
    return T[:, :-2], T[:, -1]


@mistake("split_table")
def y_first(T):
    """The two are swapped: X comes first, then y."""
    return T[:, -1], T[:, :-1]


# differences


@mistake("differences")
def earlier_minus_later(x):
    """The signs are reversed: subtract each entry from the one after it."""
    return x[:-1] - x[1:]


@mistake("differences")
def sizes_only(x):
    """These are only the sizes of the changes; a fall must be negative."""
    return np.abs(x[:-1] - x[1:])


@mistake("differences")
def wraps_round(x):
    """The first entry is x[0] minus the last of x, as index -1 wraps round; leave it out."""
    return [x[i] - x[i - 1] for i in range(len(x))]


@mistake("differences")
def minus_the_last(x):
    """This subtracts the last entry from each. x[-1] is one entry; x[:-1] is all but that one."""
    return x[1:] - x[-1]


@mistake("differences")
def minus_the_first(x):
    """This measures every change from the first entry; measure each from the entry before it."""
    return x[1:] - x[0]


@mistake("differences")
def last_change_missing(x):
    """The last change is missing: N entries have N - 1 changes between them."""
    return [x[i + 1] - x[i] for i in range(len(x) - 2)]


# pick_from_rows


@mistake("pick_from_rows")
def whole_columns(X, columns):
    """This takes whole columns. To pair each row with one column, list the row numbers too."""
    return X[:, columns]


@mistake("pick_from_rows")
def whole_rows(X, columns):
    """This uses the column numbers to choose whole rows; index with both rows and columns."""
    return X[columns]


@mistake("pick_from_rows")
def indices_swapped(X, columns):
    """The two indices are swapped: the row comes first, then the column."""
    return X[columns, range(len(columns))]


@mistake("pick_from_rows")
def all_from_the_first_row(X, columns):
    """Every entry comes from the first row; entry i should come from row i."""
    return X[0, columns]


@mistake("pick_from_rows")
def counts_from_one(X, columns):
    """Each entry is one column too far to the left; the column numbers already count from 0."""
    return [row[column - 1] for row, column in zip(X, columns)]


# rows_between


@mistake("rows_between")
def both_ends_left_out(X, column, low, high):
    """Entries that equal low or high are left out; both ends belong to the range."""
    return X[(X[:, column] > low) & (X[:, column] < high)]


@mistake("rows_between")
def high_left_out(X, column, low, high):
    """An entry that equals high is left out; both ends belong to the range."""
    return X[(X[:, column] >= low) & (X[:, column] < high)]


@mistake("rows_between")
def either_condition(X, column, low, high):
    """This keeps every row, as when the conditions are joined by |. Both must hold, so use &."""
    return X[(X[:, column] >= low) | (X[:, column] <= high)]


@mistake("rows_between")
def values_only(X, column, low, high):
    """These are only the entries of that column; apply the mask to X, to keep whole rows."""
    return X[inside(X[:, column], low, high), column]


@mistake("rows_between")
def returns_the_mask(X, column, low, high):
    """This is the mask itself; use it to index X."""
    return inside(X[:, column], low, high)


@mistake("rows_between")
def always_the_first_column(X, column, low, high):
    """This always looks at the first column, whichever is asked for."""
    return X[inside(X[:, 0], low, high)]


@mistake("rows_between")
def empty_without_columns(X, column, low, high):
    """This fails when no row qualifies. An empty list has shape (0,); a mask gives (0, D)."""
    return np.array([row for row in X if low <= row[column] <= high])


# replace_negatives


@mistake("replace_negatives")
def replaces_zero_too(x, value):
    """This replaces 0 too, but 0 is not below 0."""
    return np.where(x > 0, x, value)


@mistake("replace_negatives")
def replaces_the_others(x, value):
    """This keeps the negative entries and replaces the others; it should be the other way round."""
    return np.where(x >= 0, value, x)


@mistake("replace_negatives")
def raises_to_the_value(x, value):
    """This replaces every entry below `value`; only those below 0 should change."""
    return np.maximum(x, value)


@mistake("replace_negatives")
def always_zero(x, value):
    """This puts 0 in the place of the negative entries, whatever `value` is."""
    return np.maximum(x, 0)


@mistake("replace_negatives")
def copy_of_integers(x, value):
    """The value loses its fraction, since a copy of integers holds integers; use astype(float)."""
    result = x.copy()
    result[x < 0] = value
    return result


@mistake("replace_negatives")
def writes_into_x(x, value):
    """This writes into the caller's array. Neither y = x nor x[:] copies it; x.astype(float)
    does."""
    x[x < 0] = value
    return x


@mistake("replace_negatives")
def one_axis_only(x, value):
    """This fails for a table. A loop over one yields whole rows; a mask works for any shape."""
    return np.array([value if entry < 0 else entry for entry in x])


# column_ranges


@mistake("column_ranges")
def ranges_of_rows(X):
    """These are the ranges of the rows. The axis that you name disappears, so name axis 0."""
    return X.max(1) - X.min(1)


@mistake("column_ranges")
def range_of_everything(X):
    """This is the range of the whole table; give max and min an axis."""
    return X.max() - X.min()


@mistake("column_ranges")
def smallest_of_everything(X):
    """This subtracts the smallest entry of the whole table; min needs the axis too."""
    return X.max(0) - X.min()


@mistake("column_ranges")
def last_minus_first(X):
    """This is the last row minus the first, but the columns are not sorted."""
    return X[-1] - X[0]


@mistake("column_ranges")
def smallest_minus_largest(X):
    """The signs are reversed: subtract the smallest entry from the largest."""
    return X.min(0) - X.max(0)


@mistake("column_ranges")
def keeps_the_axis(X):
    """The values are right, but in shape (1, D); let the axis disappear, to get (D,)."""
    return [X.max(0) - X.min(0)]


# row_shares


@mistake("row_shares")
def totals_meet_the_columns(X):
    """The row totals have shape (N,), so they line up with the columns; make that (N, 1)."""
    return X / row_totals(X)


@mistake("row_shares")
def shares_of_columns(X):
    """This makes each column add up to 1. To add along a row, sum over axis 1."""
    row_totals(X)
    return X / X.sum(axis=0)


@mistake("row_shares")
def shares_of_everything(X):
    """This divides by the sum of the whole table; each row has a sum of its own."""
    return X / row_totals(X).sum()


@mistake("row_shares")
def zero_row_unchecked(X):
    """A row that adds up to 0 must raise ValueError; NumPy only warns, so check it yourself."""
    return (X.T / X.sum(axis=1)).T


@mistake("row_shares")
def all_rows_must_be_zero(X):
    """This raises ValueError only if all the rows add up to 0; any one of them is enough."""
    refuse(X.sum() == 0)
    return (X.T / X.sum(axis=1)).T


@mistake("row_shares")
def refuses_any_zero(X):
    """This fails when a single entry is 0; only a row whose sum is 0 is an error."""
    refuse(0 in X)
    return (X.T / X.sum(axis=1)).T


@mistake("row_shares")
def shares_in_integers(X):
    """This fails when X holds integers: a copy of it does too, and cannot hold the shares."""
    shares = X.copy()
    shares[:] = (X.T / row_totals(X)).T
    return shares


# one_hot


@mistake("one_hot")
def labels_along_the_columns(labels, classes):
    """This is the transpose: each label should have a row, and each class a column."""
    return np.eye(classes)[:, labels]


@mistake("one_hot")
def fills_whole_columns(labels, classes):
    """Every row has the 1s of all the rows. A colon for the rows does that, and so does a list
    that holds one row many times."""
    table = np.zeros((len(labels), classes))
    table[:, labels] = 1
    return table


@mistake("one_hot")
def counts_the_classes_itself(labels, classes):
    """This has too few columns when the last class does not occur; take the width from
    `classes`."""
    return np.eye(labels.max() + 1)[labels]


@mistake("one_hot")
def one_column_to_the_left(labels, classes):
    """Each 1 is one column too far to the left; the labels already count from 0."""
    return np.eye(classes)[labels - 1]


@mistake("one_hot")
def writes_the_label(labels, classes):
    """This writes the label itself in its column; write a 1 there."""
    return np.diag(np.arange(classes))[labels]


# squared_distances


@mistake("squared_distances")
def takes_the_root(A, B):
    """These are the distances themselves; their squares are wanted, so take no root."""
    return np.linalg.norm(all_gaps(A, B), axis=2)


@mistake("squared_distances")
def b_along_the_rows(A, B):
    """This is the transpose: the rows of the result belong to A, and its columns to B."""
    return np.square(all_gaps(B, A)).sum(axis=2)


@mistake("squared_distances")
def squares_the_sum(A, B):
    """This adds the differences and then squares, so they cancel; square each one first."""
    return all_gaps(A, B).sum(axis=2) ** 2


@mistake("squared_distances")
def matching_rows_only(A, B):
    """This pairs row i of A only with row i of B; add an axis, so that all the pairs meet."""
    return np.square(A - B).sum(axis=1)


@mistake("squared_distances")
def sums_over_b(A, B):
    """This sums over the rows of B. In shape (N, M, D), the columns are the last axis."""
    return np.square(all_gaps(A, B)).sum(axis=1)


@mistake("squared_distances")
def sizes_not_squares(A, B):
    """This adds the sizes of the differences; it should add their squares."""
    return np.abs(all_gaps(A, B)).sum(axis=2)
