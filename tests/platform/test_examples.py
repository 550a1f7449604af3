"""The examples that need a server or a collector run with the tests of those."""


def test_subgraph(python, endpoint):
    assert python("examples/subgraph.py").strip() == endpoint.reply
    assert "rain until six" in endpoint.chats[0].prompt


def test_agent(python, endpoint):
    assert "My cat is called Biscuit." in python("examples/agent.py")
    assert "Biscuit" in endpoint.chats[1].prompt


def test_time_travel(python, endpoint):
    printed = python("examples/time_travel.py")
    assert "user: My cat Biscuit broke a vase." in printed
    assert float(printed.split()[-1]) < -0.5
    assert len(endpoint.chats) == 4
