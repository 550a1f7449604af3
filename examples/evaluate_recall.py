"""Score recall as a LangSmith experiment. It needs LANGSMITH_API_KEY, and uploads the diary below."""

from tempfile import TemporaryDirectory

from langsmith import Client, evaluate

from heartline import Companion
from heartline.integrations import MemoryRetriever

DATASET = "heartline-recall-example"
DIARY = {
    "vet": ("2027-02-03T18:10", "I took Biscuit to the vet for her jabs."),
    "job": ("2027-02-10T09:30", "My interview at the bakery went well."),
    "sea": ("2027-02-20T21:00", "We walked along the harbour wall and got soaked."),
}
QUESTIONS = {
    "Why did Biscuit see the vet?": ["vet"],
    "How did the bakery interview go?": ["job"],
    "What did I tell you on 20 February 2027?": ["sea"],
}


def recall_at_10(outputs: dict, reference_outputs: dict) -> float:
    wanted = set(reference_outputs["ids"])
    return len(wanted & set(outputs["ids"])) / len(wanted)


client = Client()
if not client.has_dataset(dataset_name=DATASET):
    examples = [{"inputs": {"question": text}, "outputs": {"ids": ids}} for text, ids in QUESTIONS.items()]
    client.create_examples(dataset_id=client.create_dataset(DATASET).id, examples=examples)

with TemporaryDirectory() as scratch, Companion("wren", database_url=f"sqlite:///{scratch}/diary.db") as her:
    her.remember(
        {"id": id_, "time": time, "role": "user", "text": text} for id_, (time, text) in DIARY.items()
    )
    retriever = MemoryRetriever(companion=her)

    def recall(inputs: dict) -> dict:
        return {"ids": [document.id for document in retriever.invoke(inputs["question"])]}

    results = evaluate(recall, data=DATASET, evaluators=[recall_at_10], client=client)
    scores = [row["evaluation_results"]["results"][0].score for row in results]
print(f"R@10 {sum(scores) / len(scores):.2f}")
