import numpy as np

from autograder.testing import mistake
from solutions.pca import covariance_matrix, power_iteration


@mistake("covariance_matrix")
def divides_by_n(X):
    """This divides by N; the covariance matrix here divides by N - 1."""
    centered = X - X.mean(axis=0)
    return centered.T @ centered / len(X)


@mistake("covariance_matrix")
def not_centered(X):
    """This multiplies the raw columns; each column's mean must be subtracted first."""
    return X.T @ X / (len(X) - 1)


@mistake("covariance_matrix")
def one_mean_for_everything(X):
    """This subtracts the mean of the whole matrix; each column has a mean of its own."""
    centered = X - X.mean()
    return centered.T @ centered / (len(X) - 1)


@mistake("covariance_matrix")
def centers_the_rows(X):
    """This subtracts each row's mean; features are columns, so subtract each column's mean."""
    centered = X - X.mean(axis=1, keepdims=True)
    return centered.T @ centered / (len(X) - 1)


@mistake("covariance_matrix")
def product_of_rows(X):
    """This multiplies rows by rows, giving N by N; covariances are between the D columns."""
    centered = X - X.mean(axis=0)
    return centered @ centered.T / (len(X) - 1)


@mistake("covariance_matrix")
def rows_as_features(X):
    """This treats each row as a feature; here rows are examples and columns are features."""
    centered = X - X.mean(axis=1, keepdims=True)
    return centered @ centered.T / (X.shape[1] - 1)


@mistake("covariance_matrix")
def divides_by_columns(X):
    """This divides by the number of columns less one; N is the number of rows."""
    centered = X - X.mean(axis=0)
    return centered.T @ centered / (X.shape[1] - 1)


@mistake("covariance_matrix")
def integer_centering(X):
    """With integer data the centred values lose their fractions; keep them in a float array."""
    centered = X.copy()
    centered[:] = X - X.mean(axis=0)
    return centered.T @ centered / (len(X) - 1)


@mistake("covariance_matrix")
def centers_a_copy_in_place(X):
    """An integer array cannot be centred in place; build a new float array."""
    centered = X.copy()
    centered -= X.mean(axis=0)
    return centered.T @ centered / (len(X) - 1)


@mistake("covariance_matrix")
def divisor_without_brackets(X):
    """This divides by N and then subtracts 1; the divisor N - 1 needs brackets."""
    centered = X - X.mean(axis=0)
    return centered.T @ centered / len(X) - 1


def iterate(A, steps, size=np.linalg.norm):
    vector = np.ones(len(A))
    for _ in range(steps):
        vector = A @ vector
        vector = vector / size(vector)
    return vector


@mistake("power_iteration")
def loses_the_sign(A, steps=500):
    """This gives only the eigenvalue's size; a negative eigenvalue must keep its sign."""
    vector = iterate(A, steps)
    return np.linalg.norm(A @ vector), vector


@mistake("power_iteration")
def normalizes_at_the_end(A, steps=500):
    """The vector grows until it overflows; scale it back to length 1 after every step."""
    vector = iterate(A, steps, size=lambda v: 1)
    vector = vector / np.linalg.norm(vector)
    return vector @ A @ vector, vector


@mistake("power_iteration")
def largest_entry_is_one(A, steps=500):
    """This scales the vector so that its largest entry is 1; its Euclidean length must be 1."""
    vector = iterate(A, steps, size=lambda v: np.abs(v).max())
    return vector @ A @ vector / (vector @ vector), vector


@mistake("power_iteration")
def returns_the_product(A, steps=500):
    """This returns A times the unit vector; scale the final vector to length 1 too."""
    vector = iterate(A, steps)
    return vector @ A @ vector, A @ vector


@mistake("power_iteration")
def stops_early(A, steps=500):
    """This is near the answer but not near enough; take all the steps, and do not round."""
    vector = iterate(A, 30)
    return vector @ A @ vector, vector


@mistake("power_iteration")
def vector_first(A, steps=500):
    """This returns the vector first; the order is the eigenvalue, then the vector."""
    vector = iterate(A, steps)
    return vector, vector @ A @ vector


@mistake("power_iteration")
def column_vector(A, steps=500):
    """This returns the vector as a column of shape (D, 1); it must have shape (D,)."""
    vector = iterate(A, steps)
    return vector @ A @ vector, vector[:, None]


def deflate(A, value, vector):
    return A - value * np.outer(vector, vector)


def pairs(A, k, remove=deflate, steps=500):
    values, vectors = [], []
    for _ in range(k):
        value, vector = power_iteration(A, steps)
        values.append(value)
        vectors.append(vector)
        A = remove(A, value, vector)
    return np.array(values), np.column_stack(vectors)


@mistake("top_eigenpairs")
def vectors_as_rows(A, k):
    """This puts the eigenvectors in rows; they must be the columns of a (D, k) array."""
    values, vectors = pairs(A, k)
    return values, vectors.T


@mistake("top_eigenpairs")
def never_deflates(A, k):
    """This finds the top pair again and again; remove each pair from the matrix once found."""
    return pairs(A, k, lambda A, value, vector: A)


@mistake("top_eigenpairs")
def deflates_without_the_value(A, k):
    """This lowers the eigenvalue by only 1; the outer product must be scaled by the eigenvalue."""
    return pairs(A, k, lambda A, value, vector: A - np.outer(vector, vector))


@mistake("top_eigenpairs")
def deflates_by_inner_product(A, k):
    """This subtracts one number from every entry; deflation needs the vector's outer product."""
    return pairs(A, k, lambda A, value, vector: A - value * (vector @ vector.T))


@mistake("top_eigenpairs")
def deflates_by_squares(A, k):
    """This multiplies the vector by itself entry by entry; deflation needs its outer product."""
    return pairs(A, k, lambda A, value, vector: A - value * vector * vector.T)


@mistake("top_eigenpairs")
def shifts_the_diagonal(A, k):
    """Subtracting from the diagonal shifts every eigenvalue; remove only the pair just found."""
    return pairs(A, k, lambda A, value, vector: A - value * np.eye(len(A)))


@mistake("top_eigenpairs")
def adds_the_pair(A, k):
    """This adds each pair's term to the matrix, doubling its eigenvalue; subtract the term."""
    return pairs(A, k, lambda A, value, vector: deflate(A, -value, vector))


@mistake("top_eigenpairs")
def forgets_earlier_pairs(A, k):
    """The first pair comes back in third place; every pair found so far must stay removed."""
    return pairs(A, k, lambda _, value, vector: deflate(A, value, vector))


@mistake("top_eigenpairs")
def deflates_a_copy_in_place(A, k):
    """An integer matrix cannot be deflated in place; work on a float copy."""
    return pairs(A.copy(), k, lambda A, value, v: np.subtract(A, value * np.outer(v, v), out=A))


@mistake("top_eigenpairs")
def smallest_first(A, k):
    """These are the right pairs in rising order; the largest must come first."""
    values, vectors = pairs(A, k)
    return values[::-1], vectors[:, ::-1]


@mistake("top_eigenpairs")
def too_few_steps(A, k):
    """This is near the answer but not near enough; iterate for longer, and do not round."""
    return pairs(A, k, steps=30)


@mistake("max_variance_direction")
def smallest_eigenvalue(C):
    """This is the direction of least variance; the greatest belongs to the largest eigenvalue."""
    values, vectors = np.linalg.eigh(C)
    return vectors[:, 0], values[0]


@mistake("max_variance_direction")
def takes_a_row(C):
    """This takes a row of the eigenvector matrix; NumPy puts the eigenvectors in its columns."""
    values, vectors = np.linalg.eigh(C)
    return vectors[-1], values[-1]


@mistake("max_variance_direction")
def takes_a_row_of_eig(C):
    """This takes a row of the matrix from eig, whose eigenvectors are its columns."""
    values, vectors = np.linalg.eig(C)
    return vectors[values.argmax()], values.max()


@mistake("max_variance_direction")
def trusts_the_order(C):
    """This takes whichever eigenpair is listed first; look for the largest eigenvalue."""
    values, vectors = np.linalg.eig(C)
    return vectors[:, 0], values[0]


@mistake("max_variance_direction")
def multiplier_first(C):
    """This returns the multiplier first; the order here is the direction, then the multiplier."""
    return power_iteration(C)


@mistake("max_variance_direction")
def negative_multiplier(C):
    """The multiplier has the wrong sign; here it is the number by which C stretches v."""
    value, vector = power_iteration(C)
    return vector, -value


@mistake("max_variance_direction")
def doubled_multiplier(C):
    """The multiplier is twice too large; both gradients in the Lagrangian carry a factor of 2."""
    value, vector = power_iteration(C)
    return vector, 2 * value


@mistake("max_variance_direction")
def root_of_the_multiplier(C):
    """This gives the standard deviation along v; the multiplier equals the variance."""
    value, vector = power_iteration(C)
    return vector, np.sqrt(value)


@mistake("max_variance_direction")
def best_single_feature(C):
    """This picks the single feature that varies most; the best direction may mix the features."""
    return np.eye(len(C))[np.diag(C).argmax()], np.diag(C).max()


def descending(C, k):
    values, vectors = np.linalg.eigh(C)
    return vectors.T[::-1][:k], values[::-1][:k]


@mistake("fit_pca")
def variances_over_n(X, k):
    """These variances divide by N; they must divide by N - 1."""
    components, variances = descending(covariance_matrix(X), k)
    return X.mean(axis=0), components, variances * (len(X) - 1) / len(X)


@mistake("fit_pca")
def fits_uncentered_data(X, k):
    """This finds directions through the origin; subtract the mean from the data first."""
    return X.mean(axis=0), *descending(X.T @ X / (len(X) - 1), k)


@mistake("fit_pca")
def components_as_columns(X, k):
    """This puts the components in columns; they must be the rows of a (k, D) array."""
    components, variances = descending(covariance_matrix(X), k)
    return X.mean(axis=0), components.T, variances


@mistake("fit_pca")
def rows_of_the_eigenvectors(X, k):
    """This takes rows of the eigenvector matrix; NumPy puts the eigenvectors in its columns."""
    values, vectors = np.linalg.eigh(covariance_matrix(X))
    return X.mean(axis=0), vectors[::-1][:k], values[::-1][:k]


@mistake("fit_pca")
def sorts_columns_then_takes_rows(X, k):
    """This sorts the eigenvectors as columns but then keeps rows; keep k columns, transposed."""
    components, variances = descending(covariance_matrix(X), X.shape[1])
    return X.mean(axis=0), components.T[:k], variances[:k]


@mistake("fit_pca")
def least_variance_first(X, k):
    """This starts from the direction of least variance; the greatest must come first."""
    values, vectors = np.linalg.eigh(covariance_matrix(X))
    return X.mean(axis=0), vectors.T[:k], values[:k]


@mistake("fit_pca")
def top_components_rising(X, k):
    """These are the right components in rising order; the greatest variance must come first."""
    components, variances = descending(covariance_matrix(X), k)
    return X.mean(axis=0), components[::-1], variances[::-1]


@mistake("fit_pca")
def unsorted(X, k):
    """This keeps the eigenpairs in the order that they were listed; sort them, largest first."""
    values, vectors = np.linalg.eig(covariance_matrix(X))
    return X.mean(axis=0), vectors.T[:k], values[:k]


@mistake("fit_pca")
def singular_values(X, k):
    """These are singular values; a variance is a singular value squared, over N - 1."""
    _, sigma, Vt = np.linalg.svd(X - X.mean(axis=0))
    return X.mean(axis=0), Vt[:k], sigma[:k]


@mistake("fit_pca")
def singular_values_not_squared(X, k):
    """This divides the singular values by N - 1 without squaring them first."""
    _, sigma, Vt = np.linalg.svd(X - X.mean(axis=0))
    return X.mean(axis=0), Vt[:k], sigma[:k] / (len(X) - 1)


@mistake("fit_pca")
def sums_of_squares(X, k):
    """These are sums of squares along the components; a variance divides them by N - 1."""
    return X.mean(axis=0), *descending(covariance_matrix(X) * (len(X) - 1), k)


@mistake("fit_pca")
def shares_of_variance(X, k):
    """These are shares of the total variance; return the variances themselves."""
    C = covariance_matrix(X)
    return X.mean(axis=0), *descending(C / np.trace(C), k)


@mistake("pca_transform")
def ignores_the_mean(X, mean, components):
    """This measures from the origin; coordinates are measured from the given mean."""
    return X @ components.T


@mistake("pca_transform")
def uses_its_own_mean(X, mean, components):
    """This centres X on its own mean; use the given mean, since X may be new data."""
    return (X - X.mean(axis=0)) @ components.T


@mistake("pca_transform")
def adds_the_mean(X, mean, components):
    """This adds the mean; to measure from the mean, subtract it."""
    return (X + mean) @ components.T


@mistake("pca_transform")
def projects_on_columns(X, mean, components):
    """This treats the columns of components as the directions; the directions are its rows."""
    return (X - mean) @ components


@mistake("pca_transform")
def one_point_a_column(X, mean, components):
    """This gives one column for each point; the result needs one row for each point."""
    return components @ (X - mean).T


@mistake("pca_transform")
def subtracts_in_place(X, mean, components):
    """A float mean cannot be subtracted in place from integers; build a new float array."""
    centered = X.copy()
    centered -= mean
    return centered @ components.T


@mistake("pca_transform")
def centers_too_late(X, mean, components):
    """This subtracts the mean from the coordinates; subtract it from X, before projecting."""
    return X @ components.T - mean


@mistake("pca_reconstruct")
def forgets_the_mean(Z, mean, components):
    """This sets out from the origin; the mean that was subtracted must be added back."""
    return Z @ components


@mistake("pca_reconstruct")
def subtracts_the_mean(Z, mean, components):
    """This subtracts the mean again; undoing the transform means adding it back."""
    return Z @ components - mean


@mistake("pca_reconstruct")
def combines_columns(Z, mean, components):
    """This combines the columns of components; the directions to move along are its rows."""
    return Z @ components.T + mean


@mistake("pca_reconstruct")
def adds_the_mean_first(Z, mean, components):
    """This adds the mean to the coordinates; add it last, after combining the components."""
    return (Z + mean) @ components


@mistake("pca_reconstruct")
def adds_the_mean_in_place(Z, mean, components):
    """This fails when integer arrays meet floats, as adding in place does; build a float array."""
    X = Z @ components
    X += mean
    return X


def pieces(A, keep, weight=lambda sigma: sigma):
    U, sigma, Vt = np.linalg.svd(A, full_matrices=False)
    return (U[:, keep] * weight(sigma[keep])) @ Vt[keep]


@mistake("low_rank")
def keeps_the_smallest(A, k):
    """This keeps the k smallest singular values; the closest matrix keeps the largest."""
    return pieces(A, slice(-k, None))


@mistake("low_rank")
def one_too_many(A, k):
    """This keeps k + 1 singular values; rank k keeps exactly k."""
    return pieces(A, slice(k + 1))


@mistake("low_rank")
def one_too_few(A, k):
    """This keeps k - 1 singular values; rank k keeps exactly k."""
    return pieces(A, slice(k - 1))


@mistake("low_rank")
def no_singular_values(A, k):
    """This multiplies the singular vectors alone; weight each piece by its singular value."""
    return pieces(A, slice(k), np.ones_like)


@mistake("low_rank")
def squared_singular_values(A, k):
    """This weights each piece by its singular value squared; use the value itself."""
    return pieces(A, slice(k), np.square)


@mistake("low_rank")
def centers_first(A, k):
    """This centres the columns and adds the means back, which can raise the rank above k."""
    return pieces(A - A.mean(axis=0), slice(k)) + A.mean(axis=0)


@mistake("low_rank")
def transposes_v_again(A, k):
    """This takes the right singular vectors from columns; NumPy returns them as rows."""
    U, sigma, Vt = np.linalg.svd(A)
    return (U[:, :k] * sigma[:k]) @ Vt[:, :k].T


@mistake("low_rank")
def integer_result(A, k):
    """With an integer matrix the result loses its fractions; keep it in a float array."""
    return pieces(A, slice(k)).astype(A.dtype)
