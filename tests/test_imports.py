"""The shape of the import graph. `lint-imports` holds the layers; this keeps each of them untangled."""

import grimp

LARGEST_CYCLE = 5


def reached_from(module, imports):
    reached, frontier = set(), {module}
    while frontier:
        frontier = {other for each in frontier for other in imports[each]} - reached
        reached |= frontier
    return reached


def test_no_import_cycle_is_large():
    """grimp counts the imports for typing, and those inside functions."""
    graph = grimp.build_graph("d6bridge", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    reached = {module: reached_from(module, imports) for module in imports}
    cycles = (sorted(other for other in reached[module] if module in reached[other]) for module in imports)
    largest = max(cycles, key=len)
    assert len(largest) <= LARGEST_CYCLE, largest
