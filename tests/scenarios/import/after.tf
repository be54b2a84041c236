# An import is no operation of its own: only the update or replacement that comes with it is ordered.

resource "terraform_data" "base" {
  triggers_replace = 2
}

import {
  to = terraform_data.same
  id = "same"
}

resource "terraform_data" "same" {
  depends_on = [terraform_data.base]
}

import {
  to = terraform_data.updated
  id = "updated"
}

resource "terraform_data" "updated" {
  input = terraform_data.base.id
}

import {
  to = terraform_data.replaced
  id = "replaced"
}

resource "terraform_data" "replaced" {
  triggers_replace = terraform_data.base.id
}

resource "terraform_data" "user" {
  input = terraform_data.same.id
}
