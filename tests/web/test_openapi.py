"""Schemathesis, against the description that the running server gives of itself."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, settings
from schemathesis import GenerationMode

from heartline.server.limits import Limits, Rate
from heartline.settings import save_settings
from tests.endpoint import MockEndpoint
from tests.fakes import fake_companion, states
from tests.server.running import running
from tests.web.steps import talked

EXAMPLES = 6
# No schema can say which bytes are a card or a log, or which text is a usable address.
MAY_REFUSE = {"POST /api/import", "PUT /api/setup", "POST /api/setup/test"}


@pytest.mark.filterwarnings("ignore:Overriding standard format", "ignore:Do not use the `random` module")
@pytest.mark.parametrize("mode", GenerationMode)
def test_the_api_does_as_its_description_says(home, mode, monkeypatch):
    # Schemathesis folds length limits into a pattern, which narrows ours, and then calls valid text invalid.
    monkeypatch.setattr("schemathesis.specs.openapi.converter.update_pattern_in_schema", lambda schema: None)
    save_settings(home)
    unlimited = Limits(trusted=Rate(10**6, 10**6))
    with (
        MockEndpoint() as endpoint,
        fake_companion("wren") as her,
        running(her, reopen=lambda: fake_companion("wren"), limits=unlimited) as url,
    ):
        reply = talked(her, "I have a cat", reflection=states("Sam has a cat.", "have a cat"))
        known = {"character": "wren", "turn": reply.turn_id, "fact": her.add_fact("Sam bakes.").id}
        schema = schemathesis.openapi.from_url(f"{url}/openapi.json").include(path_regex="^/api/")
        # A server without keys ignores the header on purpose, since chat apps insist on sending one.
        schema.config.generation.update(with_security_parameters=False)
        operations = [result.ok() for result in schema.get_all_operations()]
        assert len(operations) > 30
        for operation in operations:
            sets_up = operation.path.startswith("/api/setup")
            can_be_wrong = operation.body or operation.query
            if mode.is_positive or (can_be_wrong and not sets_up):
                check(operation, mode, known, endpoint.url if sets_up else None)


def check(operation, mode, known, model_url):
    # Real names, or nearly every request would end at a 404. Nor can a name in a path be made invalid.
    names = {parameter.name: known[parameter.name] for parameter in operation.path_parameters}

    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(operation.as_strategy(generation_mode=mode, path_parameters=names))
    def conforms(case):
        # As is usual in a query, an unknown parameter is ignored, and 0 and 1 are booleans.
        query = case.query or {}
        assume(all(name in operation.query for name in query) and str(query.get("ended")) not in ("0", "1"))
        if model_url and case.method != "GET":
            # Only ever the mock: a made-up address would be called, and a made-up local model fetched.
            case.body = case.body | {"base_url": model_url, "model": "mock"}
        lenient = [schemathesis.checks.positive_data_acceptance] if operation.label in MAY_REFUSE else []
        case.call_and_validate(excluded_checks=lenient)

    conforms()
