# ranger's probability or regression forest with its defaults, on all cores.
source("benchmarks/peers/common.R")
library(ranger)

y <- if (is_binary) factor(train$y) else train$y
train$y <- NULL
timed({
  model <- ranger(x = train, y = y, num.trees = as.integer(option$trees), probability = is_binary, verbose = FALSE,
                  case.weights = weight, respect.unordered.factors = "order", num.threads = parallel::detectCores())
  scores <- predict(model, test)$predictions
  if (is_binary) scores[, "1"] else scores
})
