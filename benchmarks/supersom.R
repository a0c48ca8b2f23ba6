# Trains R's kohonen on layers or with a target, for benchmarks/layers.py.
#   supersom.R yeast FILE                    writes kohonen's yeast data
#   supersom.R layers DATA CODES SIDE EPOCHS MODE METRIC,...    prints the seconds
#   supersom.R xyf TRAIN TEST COLUMNS ROWS   prints the accuracy and the seconds
library(kohonen)
arguments <- commandArgs(trailingOnly = TRUE)
experiments <- c("alpha", "cdc15", "cdc28", "elu")
set.seed(1)

if (arguments[1] == "yeast") {
  data(yeast)
  layers <- lapply(experiments, function(name) {
    setNames(as.data.frame(yeast[[name]]), paste0(name, "_", seq_len(ncol(yeast[[name]]))))
  })
  write.csv(cbind(do.call(cbind, layers), phase = yeast$class), arguments[2], row.names = FALSE)
} else if (arguments[1] == "layers") {
  all <- read.csv(arguments[2])
  layers <- lapply(experiments, function(name) as.matrix(all[startsWith(names(all), name)]))
  side <- as.integer(arguments[4])
  took <- system.time(
    map <- supersom(
      layers, somgrid(side, side, "hexagonal"),
      rlen = as.integer(arguments[5]), mode = arguments[6], maxNA.fraction = 0.5,
      dist.fcts = strsplit(arguments[7], ",")[[1]], keep.data = FALSE
    )
  )
  write.csv(do.call(cbind, map$codes), arguments[3], row.names = FALSE)
  cat(took[["elapsed"]])
} else {
  train <- read.csv(arguments[2], stringsAsFactors = TRUE)
  test <- read.csv(arguments[3])
  features <- head(names(train), -1)
  grid <- somgrid(as.integer(arguments[4]), as.integer(arguments[5]), "hexagonal")
  took <- system.time(map <- xyf(as.matrix(train[features]), train$class, grid))
  found <- predict(map, newdata = as.matrix(test[features]), whatmap = 1)$predictions[[2]]
  cat(sum(as.character(found) == test$class, na.rm = TRUE) / nrow(test), took[["elapsed"]])
}
