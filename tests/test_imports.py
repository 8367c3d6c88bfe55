"""What the import contracts miss: a circle through an `__init__.py`, and an early heavy import."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("amnesia", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert set(TopologicalSorter(imports).static_order()) == graph.modules  # or a CycleError


def test_defining_the_commands_loads_no_heavy_library():
    script = "import sys, amnesia.cli; amnesia.cli.build_app(); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    heavy = {"numpy", "polars", "duckdb", "tenacity", "httpx2", "uvicorn", "textual"}
    assert heavy.isdisjoint(ran.stdout.split())
