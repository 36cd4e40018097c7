"""A stand-in for Docker: layers are overlays on a root made by debootstrap.

Each command runs in mount and process namespaces of its own, so no mount or process outlives it.
It has Docker's default capabilities, and like gVisor neither Landlock nor seccomp listeners.
Run as a program, this takes the two `docker` commands that `mlcourse container` gives.
"""

import argparse
import errno
import json
import os
import shlex
import shutil
import ssl
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from tests.platforms.environments import cached, debian, requirements, run

CAPABILITIES = (
    "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap,"
    "+net_bind_service,+net_raw,+sys_chroot,+mknod,+audit_write,+setfcap"
)
CERTIFICATES = "/etc/host-certificates.pem"


@dataclass
class Image:
    layers: list[str]
    variables: dict[str, str] = field(default_factory=dict)
    entrypoint: list[str] = field(default_factory=list)

    def on(self, layer):
        return replace(self, layers=[*self.layers, str(layer)])

    def command(self, *arguments, upper, volumes=None, workdir="/", network=True, variables=None):
        """The command line that runs `arguments` here. What they write goes to `upper`."""
        work, root = Path(f"{upper}.work"), Path(f"{upper}.root")
        # A volatile overlay does not wait for the disk, and will not use a work folder twice.
        shutil.rmtree(work, ignore_errors=True)
        for folder in (Path(upper), work, root):
            folder.mkdir(parents=True, exist_ok=True)
        lower = ":".join(reversed(self.layers))
        options = f"lowerdir={lower},upperdir={upper},workdir={work},volatile"
        steps = [
            ["mount", "-t", "overlay", "-o", options, "overlay", root],
            ["mount", "-t", "proc", "proc", root / "proc"],
        ]
        for source, target in (volumes or {}).items():
            if Path(source).is_char_device():
                steps.append(["install", "-D", "/dev/null", f"{root}{target}"])
            steps.append(["mount", "--bind", "--mkdir", source, f"{root}{target}"])
        variables = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root"} | {
            **dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), CERTIFICATES),
            **self.variables,
            **(variables or {}),
        }
        inside = ["setpriv", f"--bounding-set={CAPABILITIES}", "env", "-i", "-C", workdir]
        inside += [*(f"{name}={value}" for name, value in variables.items()), *arguments]
        steps.append(["exec", "chroot", root, *inside])
        script = " && ".join(shlex.join(map(str, step)) for step in steps)
        namespaces = ["--mount", "--pid", "--kill-child", *([] if network else ["--net"])]
        return ["unshare", *namespaces, "sh", "-c", script]

    def run(self, *arguments, check=True, **options):
        command = self.command(*arguments, **options)
        return run(*command, check=check, preexec_fn=without_landlock)


def without_landlock():
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    rules.set_attr(seccomp.Attr.CTL_NNP, 0)
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
    new_listener = seccomp.Arg(1, seccomp.MASKED_EQ, 8, 8)
    rules.add_rule(seccomp.ERRNO(errno.EBUSY), "seccomp", new_listener)
    rules.load()


def base_image(release):
    """It finds packages as this machine does."""
    return Image([str(debian(release) / "root"), str(cached(_network) / "files")])


def _network(folder):
    (settings := folder / "files/etc/apt/apt.conf.d").mkdir(parents=True)
    (settings / "99host").write_text(run("apt-config", "dump", "Acquire").stdout)
    for name in ("/etc/hosts", "/etc/resolv.conf"):
        shutil.copy(name, f"{folder}/files{name}")
    shutil.copy(ssl.get_default_verify_paths().cafile, f"{folder}/files{CERTIFICATES}")


def build(context, folder):
    """Follow the Containerfile. The steps before our package is copied are kept for next time."""
    text = (context / "Containerfile").read_text(encoding="utf-8").replace("\\\n", " ")
    steps = [line.split(" ", 1) for line in text.splitlines() if line and not line.startswith("#")]
    assert steps.pop(0) == ["FROM", "debian:trixie-slim"]
    first_of_ours = max(n for n, (verb, _) in enumerate(steps[:-3]) if verb == "RUN") + 1
    assert "mlcourse_lib" not in str(steps[:first_of_ours])
    image = base_image("trixie")
    image.variables |= dict(rest.split("=", 1) for verb, rest in steps if verb == "ENV")
    image.entrypoint = json.loads(dict(steps)["ENTRYPOINT"])

    def follow(image, steps, upper):
        for verb, rest in steps:
            if verb == "RUN":
                image.run("sh", "-c", rest, upper=upper)
            elif verb == "COPY":
                *sources, target = rest.split()
                copy = f"mkdir -p $(dirname {target}x) && cp -r {' '.join(sources)} {target}"
                image.run("sh", "-c", copy, upper=upper, volumes={context: "/mnt"}, workdir="/mnt")
            else:
                assert verb in ("ENV", "WORKDIR", "ENTRYPOINT")

    def dependencies(cache, early, _requirements, _layers):
        follow(image, early, cache / "files")

    image = image.on(
        cached(dependencies, steps[:first_of_ours], requirements(), image.layers) / "files"
    )
    follow(image, [["COPY", "pyproject.toml /src/"], *steps[first_of_ours:]], folder / "files")
    return image.on(folder / "files")


def main(state, verb, *arguments):
    parser = argparse.ArgumentParser()
    if verb == "build":
        parser.add_argument("--quiet", action="store_true")
        for name in ("--tag", "--file", "context"):
            parser.add_argument(name)
        context = Path(parser.parse_args(arguments).context).resolve()
        if not (state / "image.json").exists():
            (state / "image.json").write_text(json.dumps(asdict(build(context, state))))
        return 0
    for name in ("--rm", "--init", "--tty"):
        parser.add_argument(name, action="store_true")
    for name in ("--network", "--security-opt", "--workdir", "--env", "image"):
        parser.add_argument(name)
    for name in ("--volume", "--device"):
        parser.add_argument(name, action="append", default=[])
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    given, image = parser.parse_args(arguments), read_image(state)
    command = image.command(
        *image.entrypoint,
        *given.arguments,
        upper=Path(tempfile.mkdtemp(dir=state), "files"),
        volumes=dict(mount.split(":")[:2] for mount in given.volume + given.device),
        workdir=given.workdir,
        network=given.network != "none",
        variables=dict([given.env.split("=", 1)]),
    )
    return subprocess.run(command, preexec_fn=without_landlock).returncode


def read_image(state):
    return Image(**json.loads((state / "image.json").read_text()))


def install(state):
    """Put a `docker` into this folder, and return the PATH that finds it."""
    root = Path(__file__).parents[2]
    program = shlex.join([sys.executable, "-P", "-m", __name__, str(state)])
    (state / "docker").write_text(
        f'#!/bin/sh\nPYTHONPATH={shlex.quote(str(root))} exec {program} "$@"\n'
    )
    (state / "docker").chmod(0o755)
    return f"{state}{os.pathsep}{os.environ['PATH']}"


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), *sys.argv[2:]))
