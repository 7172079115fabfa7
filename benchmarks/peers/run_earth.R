# earth with its defaults but for the degree and, if given, the term limit. A 0/1 target gets its logistic refit.
source("benchmarks/peers/common.R")
suppressMessages(library(earth))

settings <- list(y ~ ., data = quote(train), degree = 2)
if (!is.null(option$terms)) settings$nk <- as.integer(option$terms)
if (!is.null(weight)) settings$weights <- weight
if (is_binary) settings$glm <- list(family = binomial)
timed(predict(suppressWarnings(do.call(earth, settings)), test, type = "response"))
