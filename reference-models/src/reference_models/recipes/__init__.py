"""The recipes, by the name that `train` takes."""

from reference_models.recipe import Recipe
from reference_models.recipes import (
    bert,
    best,
    dravidian,
    mahasent,
    majority,
    tfidf,
    ulmfit,
    xlmr_use,
)

RECIPES: dict[str, type[Recipe]] = {
    "majority": majority.Majority,
    "tfidf": tfidf.Tfidf,
    "best": best.Best,
    "cnn": mahasent.Cnn,
    "bilstm-maxpool": mahasent.BilstmMaxpool,
    "ulmfit": ulmfit.Ulmfit,
    "mbert": bert.Mbert,
    "indicbert": bert.IndicBert,
    "cnn-lstm": dravidian.CnnLstm,
    "bilstm": dravidian.Bilstm,
    "dnn": dravidian.Dnn,
    "xlmr-use": xlmr_use.XlmrUse,
}
