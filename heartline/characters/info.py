"""The keys of info.yaml. They are MoeChat's, with a few more; any other key is kept and ignored."""

from typing import Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from heartline.characters.documents import Document, Text, Texts
from heartline.language import Language
from heartline.records import Strategy

MAX_NAME = 100


class CharacterSettings(Document):
    write_memory: bool = Field(default=True, alias="writeLongMemory")
    recall_memory: bool = Field(default=True, alias="enableLongMemory")
    filter_period: bool = Field(default=True, alias="enableLongMemorySearchEnhance")
    facts: bool = Field(default=True, alias="enableCoreMemory")
    lore: bool = Field(default=True, alias="enableLoreBooks")
    mood: bool = Field(default=True, alias="enableEmotionSystem")
    keep_mood: bool = Field(default=True, alias="enableEmotionPersist")
    deep_encoding: bool = Field(default=True, alias="enableDeepEncoding")
    topic_tree: bool = Field(default=False, alias="enableTopicTree")
    heat: bool = Field(default=False, alias="enableHeat")
    strategy: Strategy | None = Field(default=None, alias="recallStrategy")
    lore_top_k: int = Field(default=3, ge=0, alias="loreBooksDepth")
    lore_floor: float = Field(default=0.5, ge=-1, le=1, alias="loreBooksThreshold")
    memory_floor: float | None = Field(default=None, ge=-1, le=1, alias="longMemoryThreshold")
    history_length: int = Field(default=40, ge=0, alias="contextLength")


class Info(Document):
    model_config = ConfigDict(alias_generator=to_camel)

    name: Text = Field(default="", max_length=MAX_NAME)
    nickname: Text = Field(default="", max_length=MAX_NAME)
    user: Text = Field(default="", max_length=MAX_NAME)
    language: Language | None = None
    avatar: Text = ""
    birthday: Text = ""
    height: Text = ""
    weight: Text = ""
    description: Text = ""
    personality: Text = ""
    scenario: Text = ""
    mask: Text = ""
    extra_description: Text = ""
    message_examples: Texts = Field(default_factory=list)
    custom_prompt: Text = ""
    system_prompt: Text = ""
    after_history: Text = ""
    greeting: Text = ""
    alternate_greetings: Texts = Field(default_factory=list)
    start_with: Texts = Field(default_factory=list)
    settings: CharacterSettings = Field(default_factory=CharacterSettings)
    emotion_setting: dict[str, Any] = Field(default_factory=dict)
