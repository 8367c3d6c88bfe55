"""The pages. They show what the API's functions return, and change nothing themselves."""

from fastapi import APIRouter

router = APIRouter()
