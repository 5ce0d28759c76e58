import random


def test_the_route_to_one_file_is_that_of_the_whole_walk(store):
    pick, names = random.Random(11), [f"m{number}.md" for number in range(12)]

    def links(most):
        return [f"- [It]({name})\n" for name in pick.choices(names, k=pick.randint(0, most))]

    kinds = set()
    for _ in range(20):
        index = "".join([*links(3), *["Filler.\n"] * 200, *links(4)])
        store.memos({"MEMORY.md": index, **{name: "".join(["A.\n", *links(2)]) for name in names}})
        graph = store.memory().graph
        routes = {path: graph.route_to(path) for path in graph.memos}
        assert routes == {path: graph.routes.get(path) for path in graph.memos}
        kinds |= {route and (route.loaded, route.hops > 1) for route in routes.values()}
    assert len(kinds) == 5
