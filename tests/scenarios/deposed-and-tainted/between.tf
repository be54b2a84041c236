# The provisioner fails, which leaves the new server tainted and the old one deposed.

resource "terraform_data" "server" {
  triggers_replace = 2

  provisioner "local-exec" {
    command = "exit 1"
  }

  lifecycle {
    create_before_destroy = true
  }
}

resource "terraform_data" "user" {
  input = terraform_data.server.id
}
