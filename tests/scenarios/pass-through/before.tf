resource "terraform_data" "base" {
  input = 1
}

resource "terraform_data" "unchanged" {
  depends_on = [terraform_data.base]
}

resource "terraform_data" "empty" {
  count = 0
  input = terraform_data.base.id
}

resource "terraform_data" "emptied" {
  count = 1
  input = terraform_data.base.id
}

resource "terraform_data" "via_unchanged" {
  input = [terraform_data.unchanged.id, 1]
}

resource "terraform_data" "via_empty" {
  input = [terraform_data.empty[*].id, 1]
}

resource "terraform_data" "via_emptied" {
  input = [terraform_data.emptied[*].id, 1]
}
