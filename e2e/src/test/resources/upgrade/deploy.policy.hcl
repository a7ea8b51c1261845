namespace "shop" {
  policy = "write"
  variables {
    path "*" { capabilities = ["read", "list"] }
  }
}

node { policy = "read" }
