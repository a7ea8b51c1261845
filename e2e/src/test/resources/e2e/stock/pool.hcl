node_pool "spare" {}
