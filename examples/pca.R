# A PCA and a regression in plain R, and the MD5 of every bit of their results.
set.seed(1)
x <- matrix(rnorm(2000 * 200), 2000) %*% matrix(runif(200 * 200), 200)
y <- x %*% exp(rnorm(200)) + rnorm(2000)

pca <- prcomp(x, scale. = TRUE)
spectrum <- eigen(cor(x))
fit <- summary(lm(y ~ x))

file <- tempfile()
writeBin(c(pca$sdev, pca$rotation, pca$x, spectrum$vectors, fit$coefficients), file)
cat(sprintf("first component %.3f, hash %s\n", pca$sdev[1], tools::md5sum(file)))
