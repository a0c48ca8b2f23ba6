# Trains SOMbrero's relational map with its default schedule. It prints the CPU seconds that this
# took, and writes each unit's place and coefficients. Both files are raw doubles.
suppressMessages(library(SOMbrero))

arguments <- as.list(commandArgs(trailingOnly = TRUE))
names(arguments) <- c("squares", "rows", "side", "output")
job <- type.convert(arguments, as.is = TRUE)
labels <- paste0("row", seq_len(job$rows))
squares <- matrix(readBin(job$squares, "double", job$rows^2), job$rows,
                  dimnames = list(labels, labels))

set.seed(1)
took <- system.time(
  map <- trainSOM(squares, dimension = c(job$side, job$side), type = "relational",
                  topo = "hexagonal")
)
writeBin(as.vector(t(cbind(map$parameters$the.grid$coord, map$prototypes))), job$output)
cat(took[["user.self"]], "\n")
