"""The JSON API of the page."""

from fastapi import APIRouter

router = APIRouter(prefix="/api")
