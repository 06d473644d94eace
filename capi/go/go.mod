module textmill

go 1.27
