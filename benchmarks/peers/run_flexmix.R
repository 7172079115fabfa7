# flexmix's mixture of regressions under one softmax gate, the best of several starts.
source("benchmarks/peers/common.R")
suppressMessages(library(flexmix))

columns <- reformulate(names(test))
outcome <- update(columns, if (is_binary) cbind(y, 1 - y) ~ . else y ~ .)
timed({
  model <- suppressWarnings(stepFlexmix(
    outcome, data = train, k = as.integer(option$experts), nrep = as.integer(option$starts), verbose = FALSE,
    model = FLXMRglm(family = if (is_binary) "binomial" else "gaussian"), concomitant = FLXPmultinom(columns)
  ))
  gate <- if (model@k > 1) model.matrix(columns, test) %*% parameters(model, which = "concomitant") else matrix(0, nrow(test))
  odds <- exp(gate - apply(gate, 1, max))
  rowSums(odds / rowSums(odds) * do.call(cbind, predict(model, test)))
})
