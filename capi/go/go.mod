module textmill

go 1.24
