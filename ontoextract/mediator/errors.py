from http import HTTPStatus

from ontoextract.errors import OntoextractError


class QueryError(OntoextractError):
    """A query was refused, or could not be answered."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message
