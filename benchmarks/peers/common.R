# What every R contender does: read the race's folder and options, and report a time and scores.
# Gives `train` (with its column y), `weight` (or NULL), `test`, `is_binary` and the list of texts `option`.
words <- commandArgs(trailingOnly = TRUE)
folder <- words[1]
option <- as.list(setNames(sub("^[^=]*=", "", words[-1]), sub("=.*", "", words[-1])))
set.seed(as.integer(option$seed))

read_part <- function(name) read.csv(file.path(folder, name), stringsAsFactors = TRUE, na.strings = "")
train <- read_part("train.csv")
test <- read_part("test.csv")
for (name in names(Filter(is.factor, test))) test[[name]] <- factor(test[[name]], levels(train[[name]]))
weight <- train$weight
train$weight <- NULL
is_binary <- all(train$y %in% c(0, 1))

timed <- function(fit_and_predict) {
  seconds <- system.time(scores <- fit_and_predict)[["elapsed"]]
  writeLines(format(c(seconds, as.numeric(scores)), digits = 17), file.path(folder, "result.txt"))
}
