from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Envelope(_message.Message):
    __slots__ = ("wire_version", "hello", "samples", "credit", "catalog", "fetch", "model", "report", "stop", "subscribe", "beat", "sources", "pulse", "orders")
    WIRE_VERSION_FIELD_NUMBER: _ClassVar[int]
    HELLO_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    CREDIT_FIELD_NUMBER: _ClassVar[int]
    CATALOG_FIELD_NUMBER: _ClassVar[int]
    FETCH_FIELD_NUMBER: _ClassVar[int]
    MODEL_FIELD_NUMBER: _ClassVar[int]
    REPORT_FIELD_NUMBER: _ClassVar[int]
    STOP_FIELD_NUMBER: _ClassVar[int]
    SUBSCRIBE_FIELD_NUMBER: _ClassVar[int]
    BEAT_FIELD_NUMBER: _ClassVar[int]
    SOURCES_FIELD_NUMBER: _ClassVar[int]
    PULSE_FIELD_NUMBER: _ClassVar[int]
    ORDERS_FIELD_NUMBER: _ClassVar[int]
    wire_version: int
    hello: Hello
    samples: Samples
    credit: Credit
    catalog: Catalog
    fetch: Fetch
    model: Model
    report: Report
    stop: Stop
    subscribe: Subscribe
    beat: Beat
    sources: Sources
    pulse: Pulse
    orders: Orders
    def __init__(self, wire_version: _Optional[int] = ..., hello: _Optional[_Union[Hello, _Mapping]] = ..., samples: _Optional[_Union[Samples, _Mapping]] = ..., credit: _Optional[_Union[Credit, _Mapping]] = ..., catalog: _Optional[_Union[Catalog, _Mapping]] = ..., fetch: _Optional[_Union[Fetch, _Mapping]] = ..., model: _Optional[_Union[Model, _Mapping]] = ..., report: _Optional[_Union[Report, _Mapping]] = ..., stop: _Optional[_Union[Stop, _Mapping]] = ..., subscribe: _Optional[_Union[Subscribe, _Mapping]] = ..., beat: _Optional[_Union[Beat, _Mapping]] = ..., sources: _Optional[_Union[Sources, _Mapping]] = ..., pulse: _Optional[_Union[Pulse, _Mapping]] = ..., orders: _Optional[_Union[Orders, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Subscribe(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Samples(_message.Message):
    __slots__ = ("layout", "sequences", "compressed", "data")
    LAYOUT_FIELD_NUMBER: _ClassVar[int]
    SEQUENCES_FIELD_NUMBER: _ClassVar[int]
    COMPRESSED_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    layout: str
    sequences: int
    compressed: bool
    data: bytes
    def __init__(self, layout: _Optional[str] = ..., sequences: _Optional[int] = ..., compressed: _Optional[bool] = ..., data: _Optional[bytes] = ...) -> None: ...

class Credit(_message.Message):
    __slots__ = ("catalog",)
    CATALOG_FIELD_NUMBER: _ClassVar[int]
    catalog: Catalog
    def __init__(self, catalog: _Optional[_Union[Catalog, _Mapping]] = ...) -> None: ...

class Catalog(_message.Message):
    __slots__ = ("latest", "restart", "update", "opponents", "samples", "teachers")
    LATEST_FIELD_NUMBER: _ClassVar[int]
    RESTART_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    OPPONENTS_FIELD_NUMBER: _ClassVar[int]
    SAMPLES_FIELD_NUMBER: _ClassVar[int]
    TEACHERS_FIELD_NUMBER: _ClassVar[int]
    latest: bytes
    restart: int
    update: int
    opponents: _containers.RepeatedCompositeFieldContainer[Opponent]
    samples: int
    teachers: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, latest: _Optional[bytes] = ..., restart: _Optional[int] = ..., update: _Optional[int] = ..., opponents: _Optional[_Iterable[_Union[Opponent, _Mapping]]] = ..., samples: _Optional[int] = ..., teachers: _Optional[_Iterable[bytes]] = ...) -> None: ...

class Opponent(_message.Message):
    __slots__ = ("hash", "script", "tag", "chance", "temperature")
    HASH_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    TAG_FIELD_NUMBER: _ClassVar[int]
    CHANCE_FIELD_NUMBER: _ClassVar[int]
    TEMPERATURE_FIELD_NUMBER: _ClassVar[int]
    hash: bytes
    script: str
    tag: int
    chance: float
    temperature: float
    def __init__(self, hash: _Optional[bytes] = ..., script: _Optional[str] = ..., tag: _Optional[int] = ..., chance: _Optional[float] = ..., temperature: _Optional[float] = ...) -> None: ...

class Fetch(_message.Message):
    __slots__ = ("hash",)
    HASH_FIELD_NUMBER: _ClassVar[int]
    hash: bytes
    def __init__(self, hash: _Optional[bytes] = ...) -> None: ...

class Model(_message.Message):
    __slots__ = ("hash", "onnx")
    HASH_FIELD_NUMBER: _ClassVar[int]
    ONNX_FIELD_NUMBER: _ClassVar[int]
    hash: bytes
    onnx: bytes
    def __init__(self, hash: _Optional[bytes] = ..., onnx: _Optional[bytes] = ...) -> None: ...

class Report(_message.Message):
    __slots__ = ("json",)
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: str
    def __init__(self, json: _Optional[str] = ...) -> None: ...

class Stop(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Beat(_message.Message):
    __slots__ = ("pid", "totals", "gauges")
    class TotalsEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    class GaugesEntry(_message.Message):
        __slots__ = ("key", "value")
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: float
        def __init__(self, key: _Optional[str] = ..., value: _Optional[float] = ...) -> None: ...
    PID_FIELD_NUMBER: _ClassVar[int]
    TOTALS_FIELD_NUMBER: _ClassVar[int]
    GAUGES_FIELD_NUMBER: _ClassVar[int]
    pid: int
    totals: _containers.ScalarMap[str, float]
    gauges: _containers.ScalarMap[str, float]
    def __init__(self, pid: _Optional[int] = ..., totals: _Optional[_Mapping[str, float]] = ..., gauges: _Optional[_Mapping[str, float]] = ...) -> None: ...

class Sources(_message.Message):
    __slots__ = ("endpoints",)
    ENDPOINTS_FIELD_NUMBER: _ClassVar[int]
    endpoints: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, endpoints: _Optional[_Iterable[str]] = ...) -> None: ...

class Pulse(_message.Message):
    __slots__ = ("version", "json")
    VERSION_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    version: str
    json: str
    def __init__(self, version: _Optional[str] = ..., json: _Optional[str] = ...) -> None: ...

class Orders(_message.Message):
    __slots__ = ("json",)
    JSON_FIELD_NUMBER: _ClassVar[int]
    json: str
    def __init__(self, json: _Optional[str] = ...) -> None: ...
