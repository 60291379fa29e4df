# Prints expected values in the form that the tests' Reference class reads: a key, then the numbers.
emit <- function(key, values) {
  values <- as.numeric(values)
  writeLines(paste(c(key, ifelse(is.na(values), "NaN", sprintf("%.12g", values))), collapse = " "))
}
