"""Script pages for the browser, and the traces that it could leave."""

from pathlib import Path

PAGES = Path(__file__).parent / "pages"


def app(site, script, path="/", **headers):
    """Serves an empty shell that runs `script`."""
    site.serve("/app.js", (PAGES / "app.js").read_text(), "text/javascript")
    shell = "<!doctype html><title>Survey</title><noscript>You need to enable JavaScript to run this app.</noscript>"
    shell += f'<div id="root"></div><script src="/app.js"></script><script>{script}</script>'
    return site.serve(path, shell, **headers)


def program(path, script):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)
    return path


def leftovers(webwell):
    """The browser's folders, and the processes that name one or work in one."""
    found = list(webwell.temporary.iterdir())
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if str(webwell.temporary) in f"{(process / 'cmdline').read_bytes()} {(process / 'cwd').readlink()}":
                found.append(process)
        except OSError:
            continue
    return found
