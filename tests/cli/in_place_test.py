"""Outputs that can be written but not replaced. Mounts are made in a namespace that ends with the command."""

import os
import resource

from end_to_end import PROGRAM, Case, halves, main

OLD = b"an earlier picture, longer than the new one" * 100


class InPlace(Case):
    def setUp(self):
        super().setUp()
        self.write("a.json", halves())
        self.expected = self.tessera("render", "a.json", "-o", "-").stdout
        self.write("host.png", OLD)
        self.write("out/a.png", "")

    def need_namespaces(self):
        if self.run_command("unshare", "-Urm", "mount", "--bind", "out", "out", expect=None).returncode != 0:
            self.skipTest("this user cannot make a mount namespace")

    def render_after(self, mounts, *flags, **options):
        self.need_namespaces()
        command = "unshare", "-Urm", "sh", "-ec", mounts + '; exec "$@"', "sh"
        return self.run_command(*command, PROGRAM, "render", "a.json", "-o", "out/", *flags, **options)

    def render_in_locked_folder(self, *flags, **options):
        # In a namespace of its own, root has no more rights than the files' owner.
        without_privileges = ["unshare", "-U"] if os.geteuid() == 0 else []
        if without_privileges:
            self.need_namespaces()
        (self.folder / "out").chmod(0o555)
        self.addCleanup((self.folder / "out").chmod, 0o755)
        return self.run_command(*without_privileges, PROGRAM, "render", "a.json", "-o", "out/", *flags, **options)

    def test_a_mounted_file(self):
        read_only_folder = "mount --bind -o ro out out; "
        for before in "", read_only_folder:
            with self.subTest(before):
                self.write("host.png", OLD)
                self.render_after(before + "mount --bind host.png out/a.png")
                self.assertEqual(self.files()["host.png"], self.expected)
                self.assertEqual(self.files("out"), {"a.png": b""})

    def test_a_mounted_file_that_is_empty_is_not_skipped(self):
        self.write("host.png", "")
        self.render_after("mount --bind host.png out/a.png", "--skip-existing")
        self.assertEqual(self.files()["host.png"], self.expected)

    def test_a_file_that_is_mounted_read_only_is_refused(self):
        run = self.render_after("mount --bind -o ro host.png out/a.png", expect=2)
        self.assertIn("out/a.png: error: cannot write the file: Read-only", run.err)
        self.assertEqual(self.files()["host.png"], OLD)

    def test_a_locked_folder(self):
        self.write("out/a.png", OLD)
        self.render_in_locked_folder()
        self.assertEqual(self.files("out"), {"a.png": self.expected})
        self.assertIn("permission denied", self.render_in_locked_folder("--depth", "out/new.npy", expect=2).err)

        (self.folder / "out/a.png").chmod(0o444)
        self.assertIn("permission denied", self.render_in_locked_folder("--size", "4x4", expect=2).err)
        self.assertEqual(self.files("out"), {"a.png": self.expected})

    def test_a_failed_write_leaves_no_half_picture(self):
        self.write("out/a.png", OLD)
        self.render_in_locked_folder(expect=2, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16)))
        self.assertEqual(self.files("out"), {"a.png": b""})


if __name__ == "__main__":
    main()
