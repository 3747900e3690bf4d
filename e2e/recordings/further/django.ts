// Django's admin over a small shop's own models.
import { startDjango } from '../../support/apps.ts';

const MODELS = `from django.db import models
class Named(models.Model):
    name = models.CharField(max_length=80)
    def __str__(self): return self.name
    class Meta: abstract = True; ordering = ['name']
class Supplier(Named): pass
class Customer(Named): pass
class Product(Named):
    price = models.DecimalField(max_digits=8, decimal_places=2)
    supplier = models.ForeignKey(Supplier, models.PROTECT)
class Order(models.Model):
    reference = models.CharField(max_length=20)
    customer = models.ForeignKey(Customer, models.PROTECT)
    status = models.CharField(max_length=20, default='New', choices=[(s, s) for s in ['New', 'Packed', 'Shipped', 'Returned']])
    def __str__(self): return self.reference
class Line(models.Model):
    order = models.ForeignKey(Order, models.CASCADE)
    product = models.ForeignKey(Product, models.PROTECT)
    quantity = models.PositiveIntegerField(default=1)
`;
const ADMIN = `from django.contrib import admin
from .models import *
class Lines(admin.TabularInline): model = Line; extra = 0
admin.site.register(Supplier)
admin.site.register(Customer, search_fields=['name'])
admin.site.register(Product, list_display=['name', 'supplier', 'price'], list_editable=['price'])
admin.site.register(Order, list_display=['reference', 'customer', 'status'], list_filter=['status'],
    list_per_page=20, autocomplete_fields=['customer'], inlines=[Lines])
`;
const SEED = `supplier = Supplier.objects.create(name='Hill Farm')
customers = [Customer.objects.create(name=n) for n in ['Ada Brook', 'Ben Clay', 'Cora Dale', 'Dan Ember', 'Eva Frost']]
for n, name in enumerate(['Almonds', 'Barley', 'Cocoa', 'Dates', 'Honey', 'Lentils', 'Oats']):
    Product.objects.create(name=name, price=n + 2, supplier=supplier)
for n, status in enumerate(['Packed', 'Shipped'] * 24 + ['Shipped'] * 9 + ['Returned'] * 4):
    Order.objects.create(reference=f'ORD-{1000 + n}', customer=customers[n % 5], status=status)`;
const DUMP = `for s in Supplier.objects.all(): print(f'supplier {s}')
for p in Product.objects.all(): print(f'product {p}|{p.price}|{p.supplier}')
for o in Order.objects.all(): print(f'order {o}|{o.customer}|{o.status}|' + ','.join(f'{l.quantity} {l.product}' for l in o.line_set.all()))`;

export const django = {
  start: (scope) => startDjango(scope, { store: { models: MODELS, admin: ADMIN, seed: SEED } }),
  read: async ({ shell }) => (await shell(DUMP)).split('\n'),
  jobs: {
    'enter an order with a line': {
      path: '/admin/store/order/add/',
      async record({ page, click, enter, type, choose, link, button, point }) {
        await enter('#id_reference', 'WEB-501');
        await click('.field-customer .select2-selection');
        await click('.select2-search__field');
        await type('Cora Dale');
        await click(page.locator('.select2-results__option', { hasText: 'Cora Dale' }));
        await click(link('Add another Line'));
        await choose('#id_line_set-0-product', 'Honey');
        await enter('#id_line_set-0-quantity', '12');
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: { 'WEB-501': 'WEB-502', 'Cora Dale': 'Eva Frost', Honey: 'Barley', 12: '40' },
      gains: ['order WEB-502|Eva Frost|New|40 Barley'],
    },
    'change a price in the list itself': {
      path: '/admin/store/product/',
      async record({ page, click, enter, button, point }) {
        await enter(page.getByRole('row', { name: 'Cocoa' }).getByRole('spinbutton'), '4.75');
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: { Cocoa: 'Lentils', 4.75: '6.25' },
      gains: ['product Lentils|6.25|Hill Farm'],
      loses: ['product Lentils|7.00|Hill Farm'],
    },
    'add a product, and its supplier in a popup': {
      path: '/admin/store/product/add/',
      async record({ page, click, enter, button, point }) {
        await enter('#id_name', 'Walnuts');
        await enter('#id_price', '9.55');
        const [popup] = await Promise.all([page.waitForEvent('popup'), click('#add_id_supplier')]);
        await popup.waitForLoadState();
        await popup.waitForTimeout(1000);
        await popup.locator('#id_name').click();
        await popup.keyboard.type('River Orchard');
        await popup.waitForTimeout(400);
        const closed = popup.waitForEvent('close');
        // The window can close before the click has returned.
        await popup
          .getByRole('button', { name: 'Save' })
          .click()
          .catch((error) => {
            if (!popup.isClosed()) throw error;
          });
        await closed;
        await page.waitForTimeout(400);
        await click(button('Save'));
        await point('Success text', '.messagelist .success');
      },
      others: { Walnuts: 'Rice', 9.55: '3.15', 'River Orchard': 'Delta Mills' },
      gains: ['supplier Delta Mills', 'product Rice|3.15|Delta Mills'],
    },
    'collect the orders that have a status': {
      path: '/admin/',
      async record({ page, click, link, point }) {
        await click(link('Orders'));
        await click(link('Packed'));
        await point('A list', page.locator('#result_list .field-reference a').nth(2));
      },
      others: { Packed: 'Shipped' },
      rows: [33, /ORD-1001/],
    },
  },
};
