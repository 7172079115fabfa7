# rpart grown to cp 0.0005 without surrogates, and pruned to the least ten-fold error.
# A 0/1 target is fitted as a number, which is Gini's criterion pruned by the Brier score: pruning by
# misclassification error would leave rpart a single leaf on a rare class.
source("benchmarks/peers/common.R")
library(rpart)

control <- rpart.control(cp = 0.0005, xval = 10, maxsurrogate = 0, maxcompete = 0)
timed({
  model <- rpart(y ~ ., train, weights = weight, method = "anova", control = control)
  predict(prune(model, model$cptable[which.min(model$cptable[, "xerror"]), "CP"]), test)
})
